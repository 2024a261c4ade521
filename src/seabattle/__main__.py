from seabattle.launch.cli import main

raise SystemExit(main())
