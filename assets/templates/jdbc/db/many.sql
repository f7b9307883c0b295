INSERT INTO item VALUES ('pen', 2), ('mug', 10), ('lamp', 30), ('clip', 1), ('gift', NULL);
