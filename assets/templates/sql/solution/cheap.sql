SELECT label FROM item WHERE price < 10;
