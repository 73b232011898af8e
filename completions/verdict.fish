# fish loads a file by its command's name, and vrun.fish completes both commands.
source (status dirname)/vrun.fish
