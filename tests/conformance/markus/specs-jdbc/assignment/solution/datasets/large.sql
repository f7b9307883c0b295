INSERT INTO book VALUES ('Dunes', 2005), ('Atlas', 1990), ('Émaux', 2010), ('Ferns', 2020), ('Games', NULL);
