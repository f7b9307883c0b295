CREATE TABLE book (title varchar(20), year integer, is_out boolean DEFAULT false);
CREATE TABLE loan (title varchar(20), fine numeric);
