/* The bedplate command is in the Rust archive: see src/command. */
int bedplate_command(int count, char **words);

int main(int argc, char **argv) { return bedplate_command(argc, argv); }
