from threadgraph.launcher import main

main()
