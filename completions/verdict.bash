# bash-completion loads a file by its command's name, and vrun.bash completes both commands.
source "${BASH_SOURCE[0]%/*}/vrun.bash"
