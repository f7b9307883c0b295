declare variable $dataset0 external;
declare variable $dataset1 external;
($dataset0, $dataset1)//item
