// The main() of each tool. WEIR_TOOL is the namespace of the tool's main.h.

namespace weir::WEIR_TOOL {
int Main(int argc, char** argv);
}  // namespace weir::WEIR_TOOL

int main(int argc, char** argv) { return weir::WEIR_TOOL::Main(argc, argv); }
