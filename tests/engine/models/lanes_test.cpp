#include <algorithm>

#include "engine/automata/evaluator.h"
#include "engine/automata/preview.h"
#include "engine/base/numbers.h"
#include "engine/experiment/presets.h"
#include "engine/gates/gate_probes.h"
#include "engine/gates/proof.h"
#include "engine/io/cell_pictures.h"
#include "engine/models/logic_lanes/model/cell_circuit.h"
#include "engine/models/logic_lanes/model/rule.h"
#include "engine/models/model_file.h"
#include "engine/train/trainer.h"
#include "tests/support/browser.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

constexpr int height = 7;
constexpr int width = 10;
constexpr const char* arrow = "....#.....\n...##...#.\n..######..\n.#######.#\n..######..\n...##.....\n#...#...##";
constexpr const char* flag = "WWWWWWWWWW\nWRRRRWBBBW\nWRYRRWBBBW\nWRRRRWWWWW\nWWWWWWBBBW\nWYYWWWBRBW\nWWWWWWWWWW";

Experiment painted(std::string pixels, const std::vector<std::string>& more = {}) {
  std::ranges::replace(pixels, 'W', '#');
  std::vector<std::string> overrides{"task.target=", "task.pixels=" + pixels, "task.width=10", "task.height=7"};
  overrides.insert(overrides.end(), more.begin(), more.end());
  return loadExperiment(presetFile("logic_picture"), overrides);
}

TensorFile solvedModel(const Experiment& experiment, const QString& device = "cpu") {
  Trainer trainer(makeTask(experiment, newDevice(device)), experiment.train);
  trainToEnd(trainer);
  if (!trainer.summary().solved) throw Error("the picture was not learned");
  return readModel(writeScratchFile("lanes.safetensors", trainer.task().model().encode()));
}

/// Runs a model file as docs/files.md describes it. A state is [cells, channels].
struct PlainWorld {
  explicit PlainWorld(TensorFile model) : file(std::move(model)) {
    const Array seed = file.array("seed", DType::I32);
    channels = static_cast<int>(seed.size());
    state.assign(size_t{height} * width, std::vector<int>(channels));
    state[height / 2 * width + width / 2].assign(seed.ints().begin(), seed.ints().end());
    for (std::string name = "lanes.0"; file.tensors.contains(name + ".ops");
         name = "lanes." + std::to_string(layers.size()))
      layers.push_back({file.array(name + ".ops", DType::I32), file.array(name + ".wires", DType::I32)});
  }

  [[nodiscard]] std::vector<int> next(int cell) const {
    std::vector<int> around;
    for (int neighbour = 0; neighbour < 9; ++neighbour) {
      const int y = cell / width + neighbour / 3 - 1;
      const int x = cell % width + neighbour % 3 - 1;
      const bool inside = y >= 0 && y < height && x >= 0 && x < width;
      for (int channel = 0; channel < channels; ++channel) around.push_back(inside ? state[y * width + x][channel] : 0);
    }
    std::vector<int> signals = around;
    for (const auto& [operations, wires] : layers) {
      std::vector<int> after = around;
      for (int64_t gate = 0; gate < operations.size(); ++gate) {
        const int row = 2 * signals.at(wires.ints()[gate]) + signals.at(wires.ints()[operations.size() + gate]);
        after.push_back(operations.ints()[gate] >> (3 - row) & 1);
      }
      signals = after;
    }
    return {signals.end() - channels, signals.end()};
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      std::vector<std::vector<int>> after(state.size());
      for (int cell = 0; cell < height * width; ++cell) after[cell] = next(cell);
      state = after;
    }
  }

  [[nodiscard]] bool shows(const Array& pattern) const {
    for (int64_t at = 0; at < pattern.size(); ++at) {
      if (static_cast<float>(state[at % countOf(state)][at / countOf(state)]) != pattern.floats()[at]) return false;
    }
    return true;
  }

  TensorFile file;
  int channels;
  std::vector<std::array<Array, 2>> layers;
  std::vector<std::vector<int>> state;
};

/// An automaton of one channel, which is `operation` of the cell itself and its left neighbour.
logic_lanes::Rule ruleOfOneGate(uint8_t operation) {
  logic_lanes::Rule rule;
  rule.layers = {{{4, 3}}};
  rule.operations = {operation};
  return rule;
}

}  // namespace

class LanesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void aPictureGrowsStaysAndHeals_data() { addDeviceRows(); }
  void aPictureGrowsStaysAndHeals() {
    QFETCH(const QString, device);
    const Experiment experiment = painted(arrow, {"model.layers=6", "model.lanes=64"});
    const int steps = experiment.automaton.task.steps;
    PlainWorld world(solvedModel(experiment, device));
    QCOMPARE(world.file.text("model") + " " + world.file.text("layout") + " " + world.file.text("format"),
             "logic_ca lanes 2");
    QVERIFY(!world.shows(patternOf(experiment)));
    world.run(steps);
    QVERIFY(world.shows(patternOf(experiment)));
    const auto grown = world.state;
    world.run(1);
    QCOMPARE(world.state, grown);

    // Scratches of any shape, the seed among them, and scribbles on the shown channel.
    Random random(1);
    for (int scratch = 0; scratch < 6; ++scratch) {
      for (int cell = 0; cell < height * width; ++cell) {
        const bool isEdge = cell < width || cell % width == 0;
        if (!isEdge && random.below(6) <= scratch) std::ranges::fill(world.state[cell], 0);
        if (random.below(4) == 0) world.state[cell][0] = 1;
      }
      world.run(2 * steps);
      QCOMPARE(world.state, grown);
    }
  }

  void aStateIsLearnedFromRandomWiring() {
    const Experiment experiment = painted(arrow, {"model.loop_length=0"});
    PlainWorld world(solvedModel(experiment));
    world.run(experiment.automaton.task.steps);
    QVERIFY(world.shows(patternOf(experiment)));
  }

  void cellsMayUpdateAtRandom() {
    const Experiment experiment = painted(arrow, {"task.fire_rate=0.5"});
    QVERIFY(experiment.automaton.task.steps > 2 * painted(arrow).automaton.task.steps);
    QCOMPARE(solvedModel(experiment).text("fire_rate"), "0.5");
  }

  void theFixedGatesTakeTheMajority() {
    for (const int votes : {1, 3, 5, 7, 9, 11}) {
      // The lanes are constants, the first `ones` of them 1.
      for (int ones = 0; ones <= votes; ++ones) {
        Random random(1);
        const logic_lanes::Stack state({4, true, 1, 1, 1}, 6, random);
        logic_lanes::Stack picture({5, false, 1, votes, votes}, 6, random);
        for (int at = 0; at < 4 * votes; ++at) picture.parameters.floats()[at] = at / 4 < ones ? 1 : -1;
        logic_lanes::Rule rule = logic_lanes::Rule::of(cellCircuit(state, picture, 1));
        rule.seed = logic_lanes::seedCell(rule.channels(), 1);
        PlainWorld world(rule.toFile());
        QCOMPARE(world.next(height / 2 * width + width / 2)[0], 2 * ones > votes ? 1 : 0);
      }
    }
  }

  void coloursComeFromThePicture() {
    const Experiment experiment = painted(flag);
    const TensorFile model = solvedModel(experiment);
    const auto rule = automatonIn(model);
    QCOMPARE(rule->palette.entries.size(), 4);
    QVERIFY(model.text("palette").starts_with("#ffffff "));
    const Grid grid{1, height, width};
    Random random(1);
    const Array start = rule->firstState(automata::Start::Seed, grid, random).toArray(rule->channels(), grid);
    const Array shown = pictureOf(*rule, automata::State(rule->run(sharedDevice("cpu"), start, {rule->steps})), grid);
    const Array wanted = patternOf(painted(flag, {"task.palette=0", "task.colour=true"}));
    QVERIFY(std::ranges::equal(shown.floats(), wanted.floats()));

    const Path page = scratchFolder() / "flag.html";
    replaceFile(page, exportModel(model, sharedDevice("cpu"), ModelFormat::Html, false, page).content);
    Browser browser(page);
    browser.click("play");
    browser.click("reset");
    for (int step = 0; step < rule->steps; ++step) browser.click("step");
    QCOMPARE(browser.evaluate("element('grid').getContext('2d').getImageData(1, 2, 2, 1).data.join()").toString(),
             "255,0,0,255,255,255,0,255");
    const std::string source = exportModel(model, sharedDevice("cpu"), ModelFormat::C, false, "flag.c").content;
    VERIFY_CONTAINS(QString::fromStdString(source), "KILN_PALETTE {0xffffff, ");
  }

  void aPaletteIsAsSmallAsThePictureAllows() {
    const auto paletteOf = [](int shades, float noise, int limit) {
      Random random(1);
      Array picture({DType::F32, {3, 12, 12}});
      for (int cell = 0; cell < 144; ++cell)
        picture.floats()[cell] =
            static_cast<float>(cell % shades) / static_cast<float>(shades) + random.uniform(0, noise);
      return automata::Palette::of(picture, limit);
    };
    QCOMPARE(paletteOf(2, 0, 16).entries.size(), 2);
    QCOMPARE(paletteOf(5, 0, 16).entries.size(), 8);
    QCOMPARE(paletteOf(3, 0.05F, 16).entries.size(), 4);
    QCOMPARE(paletteOf(12, 0, 4).entries.size(), 4);
    const automata::Palette ramp = paletteOf(4, 0, 16);
    QCOMPARE(ramp.text(), automata::Palette::parse(ramp.text()).value().text());
    QCOMPARE(ramp.entries[0][0] + ramp.entries[3][0], 191);  // The two ends of the ramp are two bits apart.
    QVERIFY(!automata::Palette::parse("#000000 #ffffff #ff0000"));
    QVERIFY(!automata::Palette::parse("#000000 #fffffg"));
  }

  void aResumedTaskTakesTheSameSteps_data() { addDeviceRows(); }
  void aResumedTaskTakesTheSameSteps() {
    QFETCH(const QString, device);
    const Experiment experiment = painted(flag, {"model.layers=3", "model.lanes=32"});
    const auto first = makeTask(experiment, newDevice(device));
    const Array wires = first->model().array("picture.wires", DType::I32);
    for (int iteration = 1; iteration <= 4; ++iteration) first->step(iteration, experiment.train);
    QVERIFY(!std::ranges::equal(wires.ints(), first->model().array("picture.wires", DType::I32).ints()));

    const auto second = makeTask(experiment, newDevice(device));
    second->loadState(first->state());
    QVERIFY(second->probe(GradientProbe::name, 4) && second->probe(automata::RolloutProbe::name, 4));
    for (Task* task : {first.get(), second.get()}) {
      for (int iteration = 5; iteration <= 8; ++iteration) task->step(iteration, experiment.train);
    }
    QVERIFY(first->state().encode() == second->state().encode());
  }

  void theGradientIsThatOfTheCrossEntropy() {
    const Experiment experiment = painted(arrow, {"model.layers=3", "model.lanes=16", "model.pass_logit=1"});
    const auto task = makeTask(experiment, newDevice("cpu"));
    const TensorFile model = task->model();
    const Array gradient = task->lossAndGradient(1).second;
    const Array parameters = model.array("picture.parameters", DType::F32);
    const auto entropyWith = [&](int64_t at, float change) {
      Array moved({parameters.shape(), {parameters.floats().begin(), parameters.floats().end()}});
      moved.floats()[at] += change;
      TensorFile changed = model;
      changed.tensors["picture.parameters"] = StoredTensor::of(moved);
      task->loadModel(changed);
      const auto film = std::dynamic_pointer_cast<const automata::RolloutProbe>(task->probe("rollout", 0));
      const std::span<const float> chances = film->soft.value().floats().last(film->target.size());
      double total = 0;
      for (size_t cell = 0; cell < chances.size(); ++cell)
        total -= std::log(film->target.floats()[cell] > 0 ? chances[cell] : 1 - chances[cell]);
      return total;
    };
    const std::span<const float> ofPicture = gradient.floats().last(parameters.size());
    for (const int64_t at : {int64_t{0}, int64_t{65}, parameters.size() - 2, parameters.size() - 1})
      QVERIFY(std::abs((entropyWith(at, 0.02F) - entropyWith(at, -0.02F)) / 0.04 - ofPicture[at]) < 2e-3);
    QVERIFY(std::abs(ofPicture.back()) > 0.02);
  }

  void behavioursAreJudgedAndProved() {
    constexpr uint8_t keeps = 3;
    constexpr uint8_t movesRight = 5;
    const auto goalOf = [](const std::string& pixels, const std::string& behaviour) {
      const std::string pool = behaviour == "grow" ? "0" : "4";
      const std::string damage = behaviour == "heal" ? "1" : "0";
      return goalWith({"task.kind=picture", "task.pixels=" + pixels, "task.width=5", "task.height=5", "task.start=seed",
                       "task.steps=1", "train.pool=" + pool, "train.damage=" + damage, "task.behaviour=" + behaviour});
    };
    const auto judged = [&](uint8_t operation, const std::string& pixels, const std::string& behaviour) {
      return automata::Evaluator(goalOf(pixels, behaviour), 1, 1)(ruleOfOneGate(operation), sharedDevice("cpu"), 1);
    };
    QVERIFY(judged(movesRight, "...#.", "grow").solved);
    QCOMPARE(judged(movesRight, "...#.", "stay").wrongPerStart, 2);
    QVERIFY(judged(keeps, "#", "stay").solved);
    QCOMPARE(judged(keeps, "#", "stay").period, 1);
    QCOMPARE(judged(keeps, "#", "heal").wrongPerStart, 1);

    QCOMPARE(proveStaying(ruleOfOneGate(keeps), *goalOf("#", "stay")).outcome, Proof::Outcome::Proved);
    QVERIFY(proveStaying(ruleOfOneGate(movesRight), *goalOf("...#.", "stay")).text.ends_with("does not stay."));
    QVERIFY(proveStaying(ruleOfOneGate(keeps), *goalOf("...#.", "stay")).text.starts_with("The pattern has 2 wrong"));
  }

  void settingsFollowThePictureAndTheBehaviour() {
    const Experiment large = loadExperiment(presetFile("logic_picture"), {"task.width=64", "task.height=48"});
    QCOMPARE(settingOf(large, "task.steps"), "57");
    QCOMPARE(settingOf(large, "train.damage"), "14");
    QVERIFY(std::stoi(settingOf(large, "model.lanes")) > std::stoi(settingOf(painted(arrow), "model.lanes")));
    QCOMPARE(settingOf(painted(arrow, {"task.steps=30"}), "task.steps"), "30");
    const Experiment pooled = loadExperiment(presetFile("growth"), {"task.behaviour=heal", "train.batch=3"});
    QCOMPARE(settingOf(pooled, "train.pool") + " " + settingOf(pooled, "train.damage"), "16 6");
  }

  void whatCannotGrowIsRefused() {
    const auto refusal = [](const std::string& pixels, const std::string& change) {
      return messageOf([&] { painted(pixels, {change}); });
    };
    VERIFY_CONTAINS(refusal("...", "train.mend_below=0"), "all black");
    VERIFY_CONTAINS(refusal(arrow, "task.steps=5"), "born at step 9");
    VERIFY_CONTAINS(refusal(arrow, "task.width=65"), "up to 64×64");
    VERIFY_CONTAINS(refusal(arrow, "task.boundary=periodic"), "must be zero");
    VERIFY_CONTAINS(refusal(arrow, "model.votes=4"), "must be odd");
    VERIFY_CONTAINS(refusal(flag, "model.votes=127"), "need 254 lanes");
    VERIFY_CONTAINS(refusal(flag, "model.channels=7"), "none for the state");
    VERIFY_CONTAINS(refusal(flag, "task.palette=5"), "0, 2, 4, 8 or 16");
  }

  void aDamagedFileIsRefused() {
    const Experiment experiment = painted(arrow);
    const auto task = makeTask(experiment, newDevice("cpu"));
    const auto withWildWire = [&](const std::string& name) {
      TensorFile file = task->model();
      Array wires = file.array(name, DType::I32);
      wires.ints()[0] = 9 * std::stoi(settingOf(experiment, "model.channels"));
      file.tensors[name] = StoredTensor::of(wires);
      return file;
    };
    VERIFY_CONTAINS(messageOf([&] { automatonIn(withWildWire("lanes.0.wires")); }), "lanes.0.wires names");
    VERIFY_CONTAINS(messageOf([&] { task->loadModel(withWildWire("state.wires")); }), "state.wires names");
  }
};

KILN_SUITE(LanesTest);

}  // namespace kiln::test

#include "lanes_test.moc"
