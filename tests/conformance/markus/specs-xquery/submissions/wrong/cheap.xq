declare variable $dataset0 external;
<list>{for $i in $dataset0//item[@price <= 10] return <entry price="{$i/@price}" unit="CAD">{string($i)}</entry>}</list>
