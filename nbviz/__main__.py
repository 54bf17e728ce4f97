import sys

from nbviz.cli import main

sys.exit(main())
