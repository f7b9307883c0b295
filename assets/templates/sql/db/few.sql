INSERT INTO item VALUES ('pencil', 1), ('kettle', 25);
