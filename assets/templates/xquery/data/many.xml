<shop>
  <item price="2">pen</item>
  <item price="10">mug</item>
  <item price="1">clip</item>
</shop>
