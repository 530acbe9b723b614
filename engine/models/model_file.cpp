#include "engine/models/model_file.h"

#include "engine/base/text.h"
#include "engine/models/logic_ca/model/logicars.h"
#include "engine/train/run_folder.h"

namespace kiln {

TensorFile readModel(const Path& path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) return RunFolder(path).readModel();
  if (lowerCase(path.extension().string()) == ".json")
    return logic_ca::fromLogicars(readFile(path, 256 << 20), path.string());
  return TensorFile::read(path);
}

}  // namespace kiln
