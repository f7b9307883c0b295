INSERT INTO book VALUES ('Dunes', 2005), ('Atlas', 1990), ('Birds', 2001);
