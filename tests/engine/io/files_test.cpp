#include <sys/stat.h>

#include <cmath>
#include <numeric>

#include "engine/io/npy.h"
#include "engine/io/painting.h"
#include "engine/io/picture.h"
#include "engine/models/logic_ca/model/rule.h"
#include "engine/models/logic_ca/model/settings.h"
#include "tests/support/plain.h"
#include "tests/support/process.h"
#include "tests/support/suite.h"

namespace kiln::test {
namespace {

using namespace std::string_literals;

Path npyFile(const std::string& header, const std::string& data) {
  return writeScratchFile("a.npy", "\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header + data);
}

logic_ca::Rule someRule() {
  Random random(1);
  logic_ca::Rule rule;
  rule.wiring = std::make_shared<logic_ca::Wiring>(
      logic_ca::makeWiring({.channels = 2, .kernels = 3, .perceive = {8, 4}, .update = {13, 2}}, 1));
  rule.setLogits(randomArray({rule.wiring->gateCount(), 16}, random));
  rule.boundary = Boundary::Periodic;
  rule.steps = 7;
  rule.fireRate = 0.6;
  return rule;
}

}  // namespace

class FilesTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void npyInEveryLayout() {
    const Array expected({2, 3}, {1, 2, 3, 4, 5, 6});
    const Path file = scratchFolder() / "a.npy";
    writeNpy(file, StoredTensor::of(expected));
    QCOMPARE(readNpy(file).to(DType::F32), expected);
    QCOMPARE(readNpy(npyFile("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }", "\0\1\0\4\0\2\0\5\0\3\0\6"s))
                 .to(DType::F32),
             expected);
    QCOMPARE(readNpy(npyFile("{'descr': '|b1', 'fortran_order': False, 'shape': (2,), }", "\1\0"s)).to(DType::F32),
             Array({2}, {1, 0}));
    QCOMPARE(
        readNpy(npyFile("{'descr': '<f2', 'fortran_order': False, 'shape': (), }", "\0\xb8"s)).to(DType::F32).item(),
        -0.5);
    VERIFY_CONTAINS(messageOf<InputError>(
                        [] { readNpy(npyFile("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }", "x")); }),
                    "only bool, integer and float");
    VERIFY_CONTAINS(messageOf<InputError>(
                        [] { readNpy(npyFile("{'descr': '<f4', 'fortran_order': False, 'shape': (9,), }", "xxxx")); }),
                    "cut short");
  }

  void modelsComeBackWhole() {
    const logic_ca::Rule rule = someRule();
    const Path path = scratchFolder() / "modèle 1.safetensors";
    rule.toFile().write(path);
    const TensorFile file = TensorFile::read(path);
    QCOMPARE(file.tensors.at("perceive.0.wires").shape, (Shape{3, 2, 8}));
    QCOMPARE(file.tensors.at("update.0.wires").shape, (Shape{2, 13}));
    QCOMPARE(file.tensors.at("perceive.1.ops").dtype, "U8");
    const auto read = logic_ca::Rule::fromFile(file);
    QVERIFY(*read.wiring == *rule.wiring && read.logits == rule.logits && read.operations == rule.operations);
    QVERIFY(read.boundary == rule.boundary && read.steps == 7 && read.fireRate == 0.6);

    const std::string content = readFile(path);
    for (size_t length = 0; length < content.size(); length += 97) {
      VERIFY_CONTAINS(
          messageOf<InputError>([&] { TensorFile::read(writeScratchFile("cut", content.substr(0, length))); }),
          length < 9 ? "not a safetensors" : "cut short");
    }
  }

  void badModelsAreRefusedByName() {
    const auto complaint = [](const std::function<void(TensorFile&)>& spoil) {
      TensorFile file = someRule().toFile();
      spoil(file);
      return messageOf<InputError>([&] { logic_ca::Rule::fromFile(file); });
    };
    VERIFY_CONTAINS(complaint([](TensorFile& f) { f.metadata["format"] = "3"; }), "from a newer Kiln");
    VERIFY_CONTAINS(complaint([](TensorFile& f) { f.tensors.erase("update.1.wires"); }), "update.1.wires is missing");
    VERIFY_CONTAINS(complaint([](TensorFile& f) { f.tensors["update.1.wires"].bytes[0] = 13; }),
                    "update.1.wires names input 13");
    VERIFY_CONTAINS(complaint([](TensorFile& f) { f.tensors["update.0.wires"].shape = {13, 2}; }),
                    "update.0.wires has the shape [13, 2]");
    VERIFY_CONTAINS(
        complaint([](TensorFile& f) { f.tensors["update.0.logits"].bytes.replace(0, 4, "\xff\xff\xff\xff"); }),
        "update.0.logits holds NaN");
    VERIFY_CONTAINS(complaint([](TensorFile& f) { f.tensors["update.0.ops"].bytes[0] = 16; }), "outside 0 to 15");
    QCOMPARE(complaint([](TensorFile& f) { f.tensors.erase("update.0.ops"); }), "");
  }

  void aFailedWriteLeavesTheOldFile() {
    const Path folder = scratchFolder();
    std::filesystem::create_directories(folder / "taken/inside");
    VERIFY_CONTAINS(messageOf([&] { replaceFile(folder / "taken", "new"); }), "cannot write");
    QVERIFY(std::filesystem::exists(folder / "taken/inside"));
    QCOMPARE(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
  }

  void linksPermissionsAndPipesSurviveAWrite() {
    namespace fs = std::filesystem;
    const Path real = writeScratchFile("real", "old");
    const Path link = scratchFolder() / "link";
    fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(real, link);
    replaceFile(link, "new");
    QVERIFY(fs::is_symlink(link) && readFile(real) == "new");
    QCOMPARE(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);

    const Path pipe = scratchFolder() / "pipe";
    QCOMPARE(mkfifo(pipe.c_str(), 0600), 0);
    Process reader("cat", {pipe.c_str()});
    replaceFile(pipe, "through");
    QVERIFY(fs::is_fifo(pipe) && reader.status() == 0 && reader.out == "through");
  }

  void picturesFitTheGrid() {
    // Black ink on the left half of a transparent 4×2 picture.
    Array ink({DType::F32, {2, 4, 4}});
    for (const int pixel : {0, 1, 4, 5}) ink.floats()[4 * pixel + 3] = 1;
    QCOMPARE(toPainting(fitPicture(ink, 3, 2)), "..\n#.\n..\n");
    QCOMPARE(toPainting(fitPicture(ink, 4, 8)), "####....\n####....\n####....\n####....\n");
    VERIFY_CONTAINS(messageOf<InputError>([] { readPicture(writeScratchFile("a.png", "not a picture")); }),
                    "a.png: is not a PNG");
  }

  void anOpaquePictureIsFittedOnItsOwnGround() {
    // A red dot on a white strip.
    Array strip({3, 5, 4}, std::vector<float>(60, 1));
    std::ranges::fill(strip.floats().subspan(29, 2), 0.F);
    QCOMPARE(toPainting(fitOnOwnGround(strip, 5, 5, true)), "#####\n#####\n##R##\n#####\n#####\n");
    QCOMPARE(toPainting(fitPicture(strip, 5, 5)), ".....\n#####\n##R##\n#####\n.....\n");
    strip.floats()[3] = 0;
    QCOMPARE(toPainting(fitOnOwnGround(strip, 5, 5, true)), ".....\n.####\n##R##\n#####\n.....\n");
  }

  void exifOrientationIsApplied() {
    const Path upright = KILN_SOURCE_DIR "/resources/targets/boat_16.png";
    std::string content = readFile(upright);
    constexpr size_t afterHeader = 33;
    content.insert(afterHeader,
                   "\0\0\0\x1a"
                   "eXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"
                   "CRC."s);
    const Plain original(readPicture(upright));
    VERIFY_CLOSE(readPicture(writeScratchFile("turned.png", content)),
                 Plain(original.shape, [&](const Index& i) { return original[{15 - i[1], i[0], i[2]}]; }), 0);
  }
};

KILN_SUITE(FilesTest);

}  // namespace kiln::test

#include "files_test.moc"
