INSERT INTO item VALUES ('pencil', 1), ('kettle', 25), ('scarf', 10), ('soap', 3);
