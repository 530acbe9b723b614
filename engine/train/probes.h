#pragma once

#include <string>
#include <vector>

#include "engine/train/task.h"

/// Kinds of probe that any family may offer, and that the window can show without knowing it.
namespace kiln {

/// Every parameter, with its gradient on the next iteration's batch.
struct WeightProbe final : Probe {
  static constexpr const char* name = "weights";

  struct Entry {
    std::string name;
    Array values;
    Array gradient;
  };
  std::vector<Entry> entries;
};

/// Sheets of small pictures, of a family's own choosing.
struct SheetProbe final : Probe {
  static constexpr const char* name = "sheets";

  struct Picture {
    std::string caption;
    Array cells;  ///< [3, height, width] colours, or [1, height, width] values of either sign.
  };
  struct Sheet {
    std::string title;
    std::vector<Picture> pictures{};
  };

  std::vector<Sheet> sheets;
};

/// Up to three plots of a family's own choosing.
struct PlotProbe : Probe {
  static constexpr const char* name = "plots";

  struct Series {
    std::string name;
    std::vector<double> x{};
    std::vector<double> y{};
  };

  struct Plot {
    enum class Kind : uint8_t { Lines, Points, PointsOnUnitDisc };

    Kind kind;
    std::string title;
    std::string xLabel;
    std::string yLabel;
    bool logY = false;
    std::vector<Series> series{};
  };
  std::vector<Plot> plots;
};

}  // namespace kiln
