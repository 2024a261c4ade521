from seabattle.cli import main

raise SystemExit(main())
