from tastedb.cli import main

main(prog_name="tastedb")
