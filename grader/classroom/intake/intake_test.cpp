#include <cltutor/catch.hpp>

#include <random>

#include "base/text.hpp"
#include "classroom/intake/hand_ins.hpp"
#include "classroom/intake/names.hpp"
#include "classroom/intake/placement.hpp"
#include "classroom/platforms/platform.hpp"
#include "execute/build/kit.hpp"

using namespace cltutor;

namespace {

using Texts = std::map<std::string, std::string>;
using Found = Placement::State;

const std::string adds = "void vector_add(cltutor::Lab& lab) { \"add\"; }\n";
const std::string sums = "cl_uint sum(cltutor::Lab& lab) { \"reduce\"; }\n";
const std::string add_kernel = "kernel void add() {}\n";
const std::string sum_kernel = "kernel void reduce() {}\n";

std::string zip_of(const Texts& files) {
  std::map<std::string, Packed> packed;
  for (const auto& [name, text] : files) packed[name] = {text};
  return make_zip(packed);
}

struct Class {
  ScratchFolder scratch;
  Unpacker unpacker{class_allowance};

  Intake read(const Texts& files) {
    write_file(scratch.path() / "class.zip", zip_of(files));
    return read_class(scratch.path() / "class.zip", unpacker);
  }

  std::map<std::string, Placement> place(const HandIn& hand_in,
                                         const std::vector<std::string>& ids) {
    static const Course course(locate_kit().root);
    std::vector<Exercise> assigned;
    assigned.reserve(ids.size());
    for (const std::string& id : ids) assigned.push_back(course.find(id));
    Unpacker own(student_allowance);
    return place_files(open_archives(hand_in.entries, own), course, assigned);
  }

  Placement place_one(const Texts& files, const std::vector<std::string>& ids = {"vector-add"}) {
    return place(read({{"ana_4711_9001_work.zip", zip_of(files)}}).hand_ins.at(0), ids)
        .at(ids.front());
  }
};

}  // namespace

TEST_CASE("Canvas's names are taken apart, whatever the student called the file") {
  std::mt19937 random(3);
  const std::vector<std::string> names{"ruizana", "王芳", "van_dyke", "team_7", "أحمد", ""};
  const std::vector<std::string> files{"host.cpp", "01_host.cpp", "20261001_5_lab.zip",
                                       "a_LATE_b.cl", "anon_1_2_x.cl"};
  for (int turn = 0; turn < 2000; ++turn) {
    const std::string& name = names[random() % names.size()];
    const std::string& file = files[random() % files.size()];
    const std::string id = std::to_string(100 + random() % 900000);
    const std::uint64_t upload = 100 + random() % 90000000;
    const std::string late = random() % 2 == 0 ? "LATE_" : "";
    const std::string text =
        name.empty() ? join(std::vector{late + "anon", id, std::to_string(upload), file}, "_")
                     : join(std::vector{name, late + id, std::to_string(upload), file}, "_");
    INFO(text);
    const PlatformName found = platform_named("canvas").parse_name(text).value();
    REQUIRE(std::tie(found.id, found.name, found.upload, found.file) ==
            std::tie(id, name, upload, file));
    REQUIRE(found.is_late == !late.empty());
    REQUIRE((found.issuer == "anonymous") == name.empty());
  }
  CHECK(platform_named("canvas").parse_name("ruizana_4711_text.html")->id == "4711");
  CHECK_FALSE(platform_named("canvas").parse_name("lab_1.zip"));
}

TEST_CASE("a file is known under the names that platforms and desktops give it") {
  for (const char* const name :
       {"Kernel.CL", "kernel-1.cl", "kernel (2).cl", "kernel(1)-3.cl", "kernel - Copy.cl",
        "kernel copy 2.cl", "kernel.cl.txt", "kernel-0f8fad5b-d9cb-469f-a165-70867728950e.cl"}) {
    CHECK(plain_file_name(name) == "kernel.cl");
  }
  CHECK(kind_of_file("a-1.tar.gz") == FileKind::archive);
  CHECK(safe_file_name("../x") != safe_file_name(".._x"));
}

TEST_CASE_METHOD(Class, "each platform's zip gives its students") {
  SECTION("Moodle, in folders or flat, with a team") {
    const Intake intake =
        read({{"Lab/Ana Ruiz_31337_assignsubmission_file_/src/host.cpp", adds},
              {"Lab/Ana Ruiz_31337_assignsubmission_onlinetext_/onlinetext.html", ""},
              {"Lab/Ben Ok_31338_assignsubmission_file_my_host.cpp", adds},
              {"Lab/Default group_assignsubmission_file/host.cpp", adds}});
    CHECK(intake.platform == "moodle");
    REQUIRE(intake.hand_ins.size() == 3);
    CHECK(intake.hand_ins[0].people[0].shown() == "31337 (Ana Ruiz)");
    CHECK(intake.hand_ins[1].entries.at(0).shown() == "my_host.cpp");
  }
  SECTION("Gradescope, with a group and a bare end of document") {
    const Intake intake =
        read({{"assignment_1_export/submission_7/host.cpp", adds},
              {"assignment_1_export/submission_metadata.yml",
               "---\nsubmission_7:\n  :submitters:\n  - :name: Ana Ruiz\n    :sid: '00123'\n"
               "  - :name: Ben\n    :sid:\n    :email: ben@example.edu\n"
               "  :created_at: 2026-01-01 01:00:00.123456000 -07:00\n...\n"
               "submission_8:\n  :submitters:\n  - :name: Cy\n"}});
    REQUIRE(intake.hand_ins.size() == 2);
    const HandIn& group = intake.hand_ins[0];
    CHECK(group.people.at(0).id == "00123");
    CHECK(group.people.at(1).id == "ben@example.edu");
    CHECK(format_utc(group.submitted->utc()) == "2026-01-01T08:00:00Z");
    CHECK(place(intake.hand_ins[1], {"vector-add"}).at("vector-add").cause ==
          "Nothing was handed in.");
  }
  SECTION("plain folders in a wrapping folder, but not the exercises of a single student") {
    CHECK(read({{"all/a/vector-add/host.cpp", adds}, {"all/b/vector-add/host.cpp", adds}})
              .hand_ins.size() == 2);
    CHECK(read({{"a/vector-add/host.cpp", adds}, {"a/reduction/host.cpp", sums}})
              .hand_ins.at(0)
              .people[0]
              .id == "a");
  }
}

TEST_CASE_METHOD(Class, "what students really send is found") {
  const Texts clean{{"host.cpp", adds}, {"kernel.cl", add_kernel}};
  const std::string skeleton =
      read_file(Course(locate_kit().root).find("vector-add").folder / kernel_file);
  const Texts sent = GENERATE_COPY(
      Texts{{"x/y/02_Vector Add/HOST.cpp", adds},
            {"x/y/02_Vector Add/kernel (1).cl", add_kernel},
            {"x/reduction/host.cpp", sums}},
      Texts{{"main.cpp", adds}, {"test.cpp", "int main();"}, {"cl/add.cl", add_kernel}},
      Texts{{"a\\host.cpp", "\xEF\xBB\xBF" + replace_all(adds, "\n", "\r\n")},
            {"a\\kernel.cl", add_kernel}},
      Texts{{"vector-add/host.cpp", adds},
            {"vector-add/kernel.cl", add_kernel},
            {"vector-add/build/kernel.cl", "old"}},
      Texts{{"../../host.cpp", adds}, {"/kernel.cl", add_kernel}},
      Texts{{"a/host.cpp", adds},
            {"a/kernel.cl", skeleton},
            {"b/host.cpp", adds},
            {"b/kernel.cl", add_kernel}},
      Texts{{"k/grader/x.cpp", ""},
            {"k/solutions/01/vector-add/kernel.cl", "other"},
            {"k/workspace/backups/vector-add-1/kernel.cl", "old"},
            {"k/workspace/vector-add/host.cpp", adds},
            {"k/workspace/vector-add/kernel.cl", add_kernel}});
  const Placement placement = place_one(sent);
  INFO(sent.begin()->first + ": " + placement.cause);
  CHECK(placement.submission.files == clean);
}

TEST_CASE_METHOD(Class, "Canvas's flat files of two exercises are told apart by what is in them") {
  const auto placed = place(read({{"a_11_501_host.cpp", sums},
                                  {"a_11_502_kernel.cl", add_kernel},
                                  {"a_11_503_host-1.cpp", adds},
                                  {"a_11_504_kernel-1.cl", sum_kernel}})
                                .hand_ins.at(0),
                            {"vector-add", "reduction"});
  CHECK(placed.at("vector-add").submission.files ==
        Texts{{"host.cpp", adds}, {"kernel.cl", add_kernel}});
  CHECK(placed.at("reduction").submission.files ==
        Texts{{"host.cpp", sums}, {"kernel.cl", sum_kernel}});
}

TEST_CASE_METHOD(Class, "what is unclear or missing comes with its cause") {
  const auto says = [&](const Texts& files, Found state, const std::string& words,
                        const std::vector<std::string>& ids = {"vector-add"}) {
    const Placement placement = place_one(files, ids);
    INFO(placement.cause);
    CHECK(placement.state == state);
    CHECK(contains(placement.cause, words));
  };
  says({{"host.cpp", adds}}, Found::missing, "no kernel.cl");
  says({{"host.cpp", adds}, {"kernel.cl", "a"}, {"kernel-1.cl", "b"}}, Found::unclear, "differ");
  says({{"host.cpp", std::string("v\0o\0", 4)}, {"kernel.cl", ""}}, Found::unclear, "UTF-16");
  says({{"host.cpp", std::string(2 << 20, ' ')}, {"kernel.cl", ""}}, Found::unclear,
       "limit of 1 MiB");
  says({{"a/host.cpp", adds}, {"a/kernel.cl", "a"}, {"b/host.cpp", adds}, {"b/kernel.cl", "b"}},
       Found::unclear, "differ");
  says({{"inner.zip", "this is text"}}, Found::unclear, "not a whole archive");
  says({{"host.cpp", "void transpose(cltutor::Lab&);"}, {"kernel.cl", ""}}, Found::unclear,
       "more than one exercise", {"tiled-transpose", "bank-conflicts"});
  Texts nested{{"host.cpp", adds}};
  for (int depth = 0; depth < 4; ++depth) nested = {{"in.zip", zip_of(nested)}};
  says(nested, Found::unclear, "4 archives within archives");
}

TEST_CASE_METHOD(Class, "archives stay within their allowance, and links are not followed") {
  const fs::path zip = scratch.path() / "a.zip";
  write_file(zip, zip_of({{"a.o", std::string(5000, 0)}, {"b.cl", ""}}));
  CHECK_THROWS_WITH(Unpacker({.files = 1, .bytes = 9999}).unpack(zip),
                    "after `a.o`, it is past the limit of 1 files");
  CHECK_THROWS_WITH(Unpacker({.files = 9, .bytes = 4096}).unpack(zip),
                    "unpacked, it is past the limit of 4.0 KiB");

  write_file(scratch.path() / "class/a/host.cpp", adds);
  fs::create_symlink(zip, scratch.path() / "class/a/kernel.cl");
  const Intake intake = read_class(scratch.path() / "class", unpacker);
  CHECK(contains(place(intake.hand_ins.at(0), {"vector-add"}).at("vector-add").cause,
                 "links are not followed"));
}

TEST_CASE_METHOD(Class, "what is wrong with one student's part of a zip is that student's alone") {
  Texts files{{"ana/host.cpp", adds}, {"ana/kernel.cl", add_kernel}, {"ben/kernel.cl", add_kernel}};
  const auto cause_for_ben = [&](const std::string& zip) {
    write_file(scratch.path() / "class.zip", zip);
    const Intake intake = read_class(scratch.path() / "class.zip", unpacker);
    REQUIRE(intake.hand_ins.size() == 3);
    for (const std::size_t other : {0, 2})
      CHECK(place(intake.hand_ins[other], {"vector-add"}).at("vector-add").state == Found::found);
    return place(intake.hand_ins[1], {"vector-add"}).at("vector-add").cause;
  };
  files.insert({{"cy/host.cpp", adds}, {"cy/kernel.cl", add_kernel}, {"ben/host.cpp", adds}});
  SECTION("too deep") {
    files["ben/" + join(std::vector<std::string>(40, "a"), "/") + "/x.txt"];
    CHECK(contains(cause_for_ben(zip_of(files)), "32 folders"));
  }
  SECTION("too many") {
    for (int i = 0; i < 50'001; ++i) files["ben/" + std::to_string(i)];
    CHECK(contains(cause_for_ben(zip_of(files)), "50000 files"));
  }
  SECTION("damaged, in a source or in a header that it needs") {
    files["ben/host.cpp"] += "#include \"util.h\"\n";
    files["ben/util.h"] = add_kernel;
    const std::string name = GENERATE("ben/host.cpp", "ben/util.h");
    const std::size_t offset = GENERATE(32, 40);  // The first bytes after libarchive's extra field.
    std::string zip = zip_of(files);
    zip[zip.find(name) + name.size() + offset] ^= 0x56;
    CHECK(contains(cause_for_ben(zip), "it is damaged"));
  }
  SECTION("a name that is marked as UTF-8, and is not") {
    files.erase("ben/host.cpp");
    files["ben/é/host.cpp"] = adds;
    CHECK(cause_for_ben(replace_all(zip_of(files), "é/host", "\xE9\xE9/host")).empty());
  }
}

TEST_CASE_METHOD(Class, "a student may have any name, and it reaches no terminal raw") {
  const Texts files{{".dotted/host.cpp", adds},
                    {".dotted/.old/host.cpp", ""},
                    {"tilde~/host.cpp", adds},
                    {".zipped.zip", zip_of({{"host.cpp", adds}})},
                    {"a\nb\u009Bc/host.cpp", adds},
                    {".git/hooks/x.cpp", ""},
                    {".config/notes.txt", ""},
                    {"._a.zip", ""},
                    {".hidden", ""}};
  for (const auto& [name, text] : files) write_file(scratch.path() / "class" / name, text);
  for (const Intake& intake : {read(files), read_class(scratch.path() / "class", unpacker)}) {
    std::vector<std::string> names;
    for (const HandIn& hand_in : intake.hand_ins) {
      names.push_back(hand_in.people.at(0).shown());
      CHECK(hand_in.entries.size() == 1);
    }
    CHECK(names == std::vector<std::string>{".dotted", ".zipped", "a b?c", "tilde~"});
    CHECK(intake.problems.empty());
  }
}

TEST_CASE_METHOD(Class, "a stray copy does not beat a file that is right untouched") {
  const std::string skeleton =
      read_file(Course(locate_kit().root).find("first-kernel").folder / host_file);
  REQUIRE_FALSE(contains(skeleton, "BEGIN YOUR CODE"));
  for (const char* const copy : {"host copy.cpp", "host-2.cpp"}) {
    const Placement placement =
        place_one({{"host.cpp", skeleton}, {copy, skeleton + "oops"}, {"kernel.cl", add_kernel}},
                  {"first-kernel"});
    CHECK(placement.submission.files.at(host_file) == skeleton);
    CHECK(contains(placement.doubt, copy));
  }
}

TEST_CASE("dates are read as they are written, unless they could be two") {
  for (const char* const text :
       {"2026-10-13T14:00:00Z", "2026-10-13 16:00:00 +02:00", "13.10.2026 14:00", "13.10.26 14:00",
        "10/13/2026 2:00 PM", "13/10/2026 14:00", "Tuesday, 13 October 2026, 2:00 PM",
        "Oct 13, 2026 2:00 pm"}) {
    CHECK(format_utc(parse_moment(text).utc()) == "2026-10-13T14:00:00Z");
  }
  for (const char* const text : {"01/02/2026 10:00", "2026-04-31 10:00", "2026-10-13", "soon"})
    CHECK_THROWS(parse_moment(text));
}

TEST_CASE("nobody is ever matched with somebody else") {
  const std::vector<std::string> first{"Ana", "Zoë", "芳", "Ben", "Иван"};
  const std::vector<std::string> last{"Ruiz", "O'Neil", "王", "de la Cruz", "Петров", "Weiß"};
  std::mt19937 random(5);
  for (int turn = 0; turn < 200; ++turn) {
    std::vector<Person> listed;
    std::vector<Person> found;
    std::map<std::string, int> bearers;
    for (int i = 0; i < 8; ++i) {
      const std::string& given = first[random() % first.size()];
      const std::string& family = last[random() % last.size()];
      const std::string id = std::to_string(100 + i);
      listed.push_back({.id = id,
                        .name = join(std::vector{family, given}, ", "),
                        .keys = {{"school", "00" + id}}});
      ++bearers[listed.back().name];
      found.push_back({.id = id, .name = join(std::vector{given, family}, " ")});
      // Moodle's numbers may equal anybody's id.
      found.back().keys = random() % 2 == 0 ? Texts{{"any", id}}
                                            : Texts{{"moodle", std::to_string(100 + random() % 8)}};
    }
    std::shuffle(found.begin(), found.end(), random);
    const auto matches = match_people(listed, found);
    for (std::size_t row = 0; row < listed.size(); ++row) {
      const bool is_clear =
          bearers[listed[row].name] == 1 ||
          std::ranges::find(found, listed[row].id, &Person::id)->keys.contains("any");
      REQUIRE(matches[row].has_value() == is_clear);
      if (matches[row]) REQUIRE(found[*matches[row]].id == listed[row].id);
    }
  }
  const Person numbered{.keys = {{"school", "00123"}}};
  for (const char* const id : {"123", "123.0", "123,00", "１２３"}) CHECK(numbered.answers_to(id));
  for (const char* const id : {"1230", "123-0", "12.3"}) CHECK_FALSE(numbered.answers_to(id));
  CHECK(folded("Weiß, ZOË") == folded("weiss zoe\u0308"));
}

TEST_CASE_METHOD(Class, "a project is all the sources beside its host.cpp") {
  const std::string host = "void find_clusters(cltutor::Lab& lab) {}\n";
  const Texts wanted{{"host.cpp", host}, {"kernel.cl", "1"},       {"histogram.cl", "2"},
                     {"own.cpp", "3"},   {"prediction.toml", "4"}, {"shape.h", "5"}};
  Texts files = wanted;
  files["old/own.cpp"] = "6";
  CHECK(place_one(files, {"k-means"}).submission.files == wanted);

  files.erase("kernel.cl");
  CHECK(place_one(files, {"k-means"}).state == Found::unclear);

  const Intake twice = read({{"ana_4711_9001_host.cpp", host},
                             {"ana_4711_9002_kernel.cl", "1"},
                             {"ana_4711_9003_assign.cl", "old"},
                             {"ana_4711_9004_assign-1.cl", "new"},
                             {"ana_4711_9005_update-2.cl", "only"}});
  CHECK(place(twice.hand_ins.at(0), {"k-means"}).at("k-means").submission.files ==
        Texts{{"host.cpp", host}, {"kernel.cl", "1"}, {"assign.cl", "new"}, {"update.cl", "only"}});
}
