#include "engine/automata/showing.h"
#include "engine/base/system.h"
#include "engine/experiment/picture_recipes.h"
#include "engine/experiment/presets.h"
#include "engine/io/cell_pictures.h"
#include "engine/io/picture.h"
#include "engine/runs/stored_model.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/suite.h"

namespace kiln::test {

/// The models that ship with Kiln, and the way from a picture to another like them.
class GalleryTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void eachModelDoesWhatItsExperimentSays() {
    using namespace automata;
    std::array<int, 2> lasting{};
    uintmax_t bytes = 0;
    for (const Path& file : galleryModels()) {
      bytes += std::filesystem::file_size(file);
      const StoredModel stored = readStoredModel(file, newDevice("cpu"));
      QVERIFY2(stored.experiment.has_value(), file.c_str());
      const auto probe = stored.snapshot.find<AutomatonProbe>();
      const Behaviour promised = probe->goal->task().behaviour;
      const std::optional<Behaviour> observed = observedBehaviour(probe->automaton, sharedDevice("cpu"));
      QVERIFY2(promised == Behaviour::Stay ? observed != Behaviour::Grow : observed == promised, file.c_str());
      lasting.at(probe->automaton->isDiscrete() ? 1 : 0) += promised == Behaviour::Grow ? 0 : 1;

      Playground playground(sharedDevice("cpu"), 1);
      PlaySetup setup = playSetupOf(*probe->automaton);
      setup.goal = probe->goal;
      playground.restart(probe->automaton, setup);
      QVERIFY(playground.world().wrongCells() > 50);
      for (int step = 0; step < probe->automaton->steps; ++step) playground.advance();
      QVERIFY2(playground.world().wrongCells() <= (probe->automaton->isDiscrete() ? 0 : 10), file.c_str());
    }
    QVERIFY(galleryModels().size() >= 8 && lasting[0] >= 3 && lasting[1] >= 3);
    QVERIFY(bytes < 3'000'000);
  }

  void aShowreelGrowsIsBittenAndHeals() {
    const Path file = dataFolder() / "resources/gallery/owl.safetensors";
    const auto rule = readStoredModel(file, newDevice("cpu")).snapshot.find<automata::AutomatonProbe>()->automaton;
    const automata::Showreel reel = showreelOf(rule, automata::playSetupOf(*rule), sharedDevice("cpu"));
    QCOMPARE(reel.cues.size(), 8);
    const auto cued = [&](int cue) { return reel.film.frames.at(reel.cues.at(cue)); };
    QVERIFY(cued(0) != cued(3) && cued(4) != cued(3) && cued(7) == cued(3));

    GifEncoder gif(cued(3).shape(), 32);
    gif.add(cued(3));
    const Path written = writeScratchFile("owl.gif", gif.finish());
    QVERIFY(readPicture(written) == readPicture(dataFolder() / "resources/targets/owl_32.png"));
  }

  void aPictureBringsItsNameAndSize() {
    const Path wide = writeScratchFile("My logo.png", encodePng(Array({DType::F32, {3, 100, 400}})));
    const Experiment logic = withPicture(loadExperiment(presetFile("life")), wide);
    QCOMPARE(logic.name, "My logo");
    QVERIFY(logic.automaton.task.width == 40 && logic.automaton.task.height == 10 && logic.hasGates());

    Experiment small = withPicture(logic, dataFolder() / "resources/targets/owl_32.png");
    QCOMPARE(small.automaton.task.width, 32);
    small.automaton.task.behaviour = automata::Behaviour::Grow;
    const Experiment neural = followed(withRecipe(small, *pictureFamilies().back()));
    QVERIFY(!neural.hasGates() && neural.name == "owl_32" && neural.automaton.task.width == 64);
    QVERIFY(check(neural).empty() && neural.automaton.pool == 0);
  }
};

KILN_SUITE(GalleryTest);

}  // namespace kiln::test

#include "gallery_test.moc"
