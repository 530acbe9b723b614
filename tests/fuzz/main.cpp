// libFuzzer's entry points. KILN_FUZZ names a folder that is named after a parser; run.sh sets it.
#include <cstdlib>
#include <iostream>

#include "tests/support/parsers.h"

namespace {

kiln::test::Parser chosen;
kiln::Path folder;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

/// Without a parser's folder, it lists the parsers.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const given = std::getenv("KILN_FUZZ");
  for (const kiln::test::Parser& parser : kiln::test::parsers()) {
    if (!given) std::cout << parser.name << '\n';
    if (!given || kiln::Path(given).filename() != parser.name) continue;
    chosen = parser;
    folder = kiln::Path(given) / "scratch";
    create_directories(folder);
    for (size_t i = 0; i < parser.examples.size(); ++i)
      kiln::replaceFile(kiln::Path(given) / "corpus" / std::to_string(i), parser.examples[i]);
    return 0;
  }
  std::exit(given ? 2 : 0);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  accepts(chosen, {data, size}, folder);
  return 0;
}

// NOLINTEND(readability-identifier-naming)
