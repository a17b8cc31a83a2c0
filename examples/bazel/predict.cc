// Prints the model's answer for each number on the command line.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "line.h"

int main(int argc, char** argv) {
  std::vector<float> x;
  for (int i = 1; i < argc; ++i) x.push_back(std::strtof(argv[i], nullptr));
  const int64_t count = argc - 1;

  const line_session session;
  const auto outputs = session.Run({{"x", WEIR_FLOAT32, 1, &count, x.data()}});
  if (!outputs.ok()) {
    std::cerr << outputs.message() << "\n";
    return 1;
  }
  for (int64_t i = 0; i < count; ++i) std::cout << (i > 0 ? " " : "") << outputs.data<float>(0)[i];
  std::cout << "\n";
}
