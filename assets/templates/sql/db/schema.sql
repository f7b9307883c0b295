CREATE TABLE item (label text PRIMARY KEY, price integer NOT NULL);
