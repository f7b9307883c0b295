#!/usr/bin/env python3
from markus_jdbc_tester import MarkusJDBCTester
from markus_tester import MarkusTestSpecs

specs = MarkusTestSpecs()
specs["schema_name"] = "library"
specs["points"] = {"Desk.lend": {"small.sql": {"JAVA": 1, "book": 2, "loan": 3}}}
MarkusJDBCTester(specs=specs).run()
