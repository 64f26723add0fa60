from lucidvec.cli import main

main()
