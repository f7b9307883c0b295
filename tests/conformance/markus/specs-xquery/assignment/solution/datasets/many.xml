<!DOCTYPE shop SYSTEM "shop.dtd">
<shop>
  <item price="2">pen</item>
  <item price="10">mug</item>
  <item price="4">café</item>
  <item price="50">desk</item>
</shop>
