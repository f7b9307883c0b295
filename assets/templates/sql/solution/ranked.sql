SELECT label, price FROM item ORDER BY price DESC;
