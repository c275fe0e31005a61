import sys

from morval_site.cli import main

sys.exit(main())
