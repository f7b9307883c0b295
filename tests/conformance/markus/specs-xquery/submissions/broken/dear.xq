declare variable $dataset0 external;
count($dataset0//item)
