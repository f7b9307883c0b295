declare variable $dataset0 external;
declare variable $dataset1 external;
<list>{$dataset1//item[. = $dataset0//item] ! <entry>{@price, text()}</entry>}</list>
