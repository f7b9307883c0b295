declare variable $dataset0 external;
<list>{for $i in $dataset0//item <entry/>}</list>
