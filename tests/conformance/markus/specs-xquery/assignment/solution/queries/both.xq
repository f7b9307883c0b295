declare variable $dataset0 external;
declare variable $dataset1 external;
<list>{for $i in $dataset0//item[. = $dataset1//item] return <entry price="{$i/@price}">{string($i)}</entry>}</list>
