#!/usr/bin/env python3
from markus_tester import MarkusTestSpecs
from markus_xquery_tester import MarkusXQueryTester

specs = MarkusTestSpecs()
specs["all_points"] = {"bad_xml": 0, "bad_dtd": 1, "bad_content": 2, "": 3}
specs["test_points"] = {"both.xq": {"bad_xml": 1, "bad_dtd": 2, "bad_content": 4, "": 6}}
MarkusXQueryTester(specs=specs).run()
