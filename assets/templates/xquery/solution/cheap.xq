declare variable $dataset0 external;

<list>{
  for $item in $dataset0/shop/item
  where $item/@price < 10
  return <entry>{string($item)}</entry>
}</list>
