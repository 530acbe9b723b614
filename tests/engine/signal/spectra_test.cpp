#include "engine/signal/spectra.h"

#include <cmath>
#include <numeric>

#include "engine/automata/goals/picture.h"
#include "engine/io/recording.h"
#include "engine/io/tables/table.h"
#include "tests/support/devices.h"
#include "tests/support/experiments.h"
#include "tests/support/suite.h"

namespace kiln::test {

class SpectraTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void unitWavesReadOne_data() { addDeviceRows(); }
  void unitWavesReadOne() {
    QFETCH(QString, device);
    for (const auto& [length, bin] : {std::pair{101, 17}, {64, 0}, {64, 32}}) {
      std::vector<float> wave(length);
      for (int i = 0; i < length; ++i) wave[i] = static_cast<float>(std::cos(2 * M_PI * bin * i / length));
      for (const Window window : {Window::None, Window::Hann, Window::Hamming, Window::Blackman}) {
        QVERIFY(std::abs(amplitudeSpectrum(sharedDevice(device), wave, window).at(bin) - 1) < 1e-4);
      }
    }
  }

  void theCheckerboardPeaksAtFourCycles() {
    const Array spectrum = gridSpectrum(sharedDevice("cpu"), patternOf(Experiment()));
    for (int at = 0; at < 256; ++at) {
      const bool peak = std::abs(at % 16 - 8) == 4 && std::abs(at / 16 - 8) == 4;
      QVERIFY(std::abs(spectrum.at(at) - (peak ? 0.25 : at == 8 * 16 + 8 ? 0.5 : 0)) < 1e-6);
    }
    QCOMPARE(findPeaks(radialProfile(spectrum.floats(), 16, 16), 3), std::vector<size_t>{6});
  }

  void aSpectrogramFollowsAChangeOfPitch() {
    std::vector<float> tones(4096);
    for (size_t i = 0; i < tones.size(); ++i)
      tones[i] = static_cast<float>(std::sin(2 * M_PI * static_cast<double>(i) / (i < 2048 ? 16 : 4)));
    const Spectrogram result = spectrogram(sharedDevice("cpu"), tones, Window::Hann);
    const int64_t frames = result.amplitudes.shape()[1];
    QVERIFY(std::abs(result.amplitudes.at(result.length / 16 * frames) - 1) < 1e-3);
    QVERIFY(std::abs(result.amplitudes.at(result.length / 4 * frames + frames - 1) - 1) < 1e-3);
    QVERIFY(result.amplitudes.at(result.length / 4 * frames) < 1e-3);
  }

  void tablesAsPeopleSaveThem() {
    const auto parseTable = [](const std::string& text, const std::string& source) {
      return recordingOf(tables::Table::parse(text, source));
    };
    std::string wide = "\xff\xfe";
    for (const char letter : std::string("t\tv\r\n0\t1.5\r\n2\t2\r\n4\t2.5\r\n")) wide += {letter, '\0'};
    for (const std::string& text : std::vector<std::string>{
             "t,v\n0,1.5\n2,2\n4,2.5", "\xef\xbb\xbfMy data;\r\n\r\nt;v\r\n0;1,5\r\n;\r\n2;2\r\n4;2,5\r\n",
             " 0  1,5\n 2  2\n 4  2,5\n", "\"t\",\"v, m\"\n0,\"1,5\"\n2,\n4,\"2,5\"\n", wide}) {
      const Recording table = parseTable(text, "table");
      QCOMPARE(table.channels.at(table.usual).values, (std::vector<float>{1.5, 2, 2.5}));
      QCOMPARE(table.rate, 0.5);
    }
    QCOMPARE(parseTable("v,t\n7,0\n3,4\n9,8\n1,12\n", "").rate, 0.25);
    VERIFY_CONTAINS(messageOf<InputError>([&] { parseTable("t,v\n0,overflow\n1,2\n2,5\n", "a.csv"); }), "a.csv:2: ");
    QCOMPARE(parseTable("level\n1,5\n2\n0,5\n", "").channels.at(0).values, (std::vector<float>{1.5, 2, 0.5}));
    QCOMPARE(parseTable("day,v\n2020-01-01,3\n2020-01-02,4\n", "").channels.at(0).name, "v");
    VERIFY_CONTAINS(messageOf<InputError>([&] { parseTable("3,5\n1,25\n2,5\n", "a.csv"); }),
                    "could be one number or two");
    VERIFY_CONTAINS(messageOf<InputError>([&] { parseTable("t;v\n1;1,234\n2;2,500\n", "a.csv"); }),
                    "decimals or thousands");
    VERIFY_CONTAINS(messageOf<InputError>([&] { parseTable("v\n1\n2\noops\n4\n", "a.csv"); }),
                    "a.csv:4: \"oops\" in column 1 is not a number");
  }

  void publicFilesHaveTheirFacts() {
    SKIP_WITHOUT_REFERENCE();
    const Recording sunspots = readRecording(referenceFolder() / "data/timeseries/sunspots.csv");
    const size_t peak =
        findPeaks(amplitudeSpectrum(sharedDevice("cpu"), sunspots.channels.at(0).values, Window::None), 1).at(0);
    QVERIFY(std::abs(309 / sunspots.rate / static_cast<double>(peak) - 11) < 0.2);
    QCOMPARE(readRecording(referenceFolder() / "data/timeseries/co2.csv").channels.back().filledGaps, 59);
    QCOMPARE(readRecording(referenceFolder() / "data/timeseries/Airline.csv").channels.at(0).values.size(), 144);

    const std::vector<std::tuple<const char*, double, size_t, size_t, double, double>> sounds{
        {"0_jackson_0", 8000, 1, 5148, -0.013153, 0.136793},
        {"pluck-pcm8", 11025, 2, 3307, 0.585938, 0.210008},
        {"pluck-pcm16", 11025, 2, 3307, 0.588745, 0.210006},
        {"pluck-pcm24", 11025, 2, 3307, 0.588686, 0.210007},
        {"pluck-pcm24-ext", 11025, 2, 3307, 0.588686, 0.210007},
        {"pluck-pcm32", 11025, 2, 3307, 0.588686, 0.210007},
        {"test-44100Hz-2ch-32bit-float-le", 44100, 2, 441, 0.050119, 0.570304},
        {"test-48000Hz-2ch-64bit-float-le-wavex", 48000, 2, 480, 0.046051, 0.570323}};
    for (const auto& [name, rate, channels, frames, second, rms] : sounds) {
      const Recording sound = readRecording((referenceFolder() / "data/wav" / name).replace_extension(".wav"));
      const std::vector<float>& x = sound.channels.at(0).values;
      QVERIFY2(sound.rate == rate && sound.channels.size() == channels && x.size() == frames &&
                   std::abs(x[1] - second) < 1e-6,
               name);
      QVERIFY2(
          std::abs(std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / static_cast<double>(frames)) -
                   rms) < 1e-6,
          name);
    }
  }
};

KILN_SUITE(SpectraTest);

}  // namespace kiln::test

#include "spectra_test.moc"
