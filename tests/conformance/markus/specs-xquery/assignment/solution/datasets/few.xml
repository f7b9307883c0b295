<shop>
  <item price="2">pen</item>
  <item price="30">lamp</item>
</shop>
