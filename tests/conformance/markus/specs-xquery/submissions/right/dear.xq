declare variable $dataset0 external;
<list>{$dataset0/shop/item[@price >= 11] ! <entry>{@price, text()}</entry>}</list>
