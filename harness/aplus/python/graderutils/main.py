import os
import sys

os.execv(os.environ["GRADUS_LAUNCH"] + "/bin/graderutils", ["graderutils", *sys.argv[1:]])
