declare variable $dataset0 external;
<list>{$dataset0//item[@price > 10] ! <entry>{text()}</entry>}</list>
