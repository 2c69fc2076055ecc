from handtables.cli import main

main()
