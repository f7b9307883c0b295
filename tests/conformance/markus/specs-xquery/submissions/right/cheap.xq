declare variable $dataset0 external;
<list>{for $i in reverse($dataset0/shop/item[@price <= 9]) return <entry unit="CAD" price="{$i/@price}">{" ", string($i)}</entry>}</list>
