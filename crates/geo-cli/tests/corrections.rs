//! What a user changes in a built folder, and in a domain.

mod scratch;

use scratch::Scratch;

const PAPERS: &str = "{\"id\":\"1\",\"text\":\"Granites cut the basalt.\",\"doi\":\"10.1000/a\"}\n{\"id\":\"1\",\"text\":\"玄武岩 and schist.\"}\n";

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// With the papers built into `out`, by a domain of one list.
fn built() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("papers.jsonl", PAPERS);
    scratch.write(
        "rocks/domain.toml",
        "[[types]]\nlabel = \"ROCK\"\nheading = { zh = \"岩石\", en = \"Rocks\" }",
    );
    scratch.write("rocks/terms/岩石.txt", "granite\nbasalt\n");
    std::fs::create_dir(scratch.path("rocks/patterns")).unwrap();
    scratch.run(&words("build papers.jsonl --domain rocks -o out"));
    scratch
}

fn rocks(scratch: &Scratch, folder: &str) -> Vec<String> {
    let top = scratch.json(&["graph", "top", folder, "--type", "ROCK", "--json"]);
    let mut names: Vec<_> =
        top.as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap().to_lowercase()).collect();
    names.sort();
    names
}

#[test]
fn corrected_names_count_in_a_merge_and_in_a_build_with_no_input() {
    let scratch = built();
    assert_eq!(rocks(&scratch, "out"), ["basalt", "granites"]);
    scratch.write("out/names.csv", "name,type,correction\nbasalt,ROCK,x\n");
    scratch.run(&words("graph merge out -o merged"));
    scratch.run(&words("build -o out"));
    assert_eq!([rocks(&scratch, "merged"), rocks(&scratch, "out")], [["granites"]; 2]);
    assert!(scratch.fail(&words("build -o out --domain minerals")).contains("name the papers"));
}

#[test]
fn corrections_that_contradict_each_other_are_refused() {
    let scratch = built();
    scratch.run(&words("graph merge out -o other"));
    scratch.write("other/names.csv", "name,type,correction\nbasalt,ROCK,granites\n");
    scratch.write("out/names.csv", "name,type,correction\nbasalt,ROCK,x\nbasalt,ROCK,granites\n");
    assert!(scratch.fail(&words("build -o out")).contains("names.csv:3: an earlier row corrects \"basalt\""));
    scratch.write("out/names.csv", "name,type,correction\nbasalt,ROCK,x\nbasalt,ROCK,删除\n");
    assert!(scratch.fail(&words("graph merge out other -o both")).contains("\"basalt\" in different ways"));
}

#[test]
fn only_edited_documents_keep_their_entities() {
    let scratch = built();
    scratch.write(
        "out/documents.jsonl",
        scratch.read("out/documents.jsonl").replacen("\"ROCK\"", "\"PLUTON\"", 1),
    );
    scratch.run(&words("build out/documents.jsonl -o out"));
    scratch.write("rocks/terms/more.tsv", "schist\tROCK\ncut\tROCK\n");
    scratch.run(&words("build papers.jsonl -o out"));
    assert_eq!(rocks(&scratch, "out"), ["basalt", "schist"]);
}

#[test]
fn a_name_that_two_papers_have_removes_neither() {
    let scratch = built();
    let message = scratch.fail(&words("graph remove out 1"));
    let key =
        message.lines().find(|line| line.contains("schist")).unwrap().split_whitespace().next().unwrap();
    assert_eq!(scratch.json(&["graph", "remove", "out", key, "--json"])["papers"], 1);
    assert_eq!(scratch.json(&words("graph remove out https://doi.org/10.1000/A --json"))["papers"], 0);
}

#[test]
fn the_page_of_papers_goes_with_the_last_of_them_and_never_replaces_a_users_own() {
    let scratch = built();
    scratch.write("甲.txt", "张家湾滑坡位于安化县东坪镇，体积约3万m³。");
    scratch.run(&words("build 甲.txt --domain landslide-survey -o out"));
    assert!(scratch.read("out/papers.html").contains("basalt"));
    scratch.run(&words("graph remove out 10.1000/a"));
    assert!(!scratch.path("out/papers.html").exists());

    scratch.write("out/papers.html", "mine");
    assert!(
        scratch.fail(&words("build papers.jsonl --domain rocks -o out")).contains("would be overwritten")
    );
    scratch.write("甲.txt", "张家湾滑坡位于安化县东坪镇，体积约30万m³。");
    assert!(scratch.notes(&words("build 甲.txt -o out")).contains("2 texts from a file called 甲.txt"));
    assert_eq!(scratch.read("out/papers.html"), "mine");
}

#[test]
fn a_build_that_stops_after_its_documents_freezes_nothing() {
    let scratch = built();
    let graph = std::fs::read(scratch.path("out/graph.geokg")).unwrap();
    scratch.write("other.tsv", "schist\tROCK\n");
    scratch.run(&words("build papers.jsonl --terms other.tsv -o out"));
    scratch.write("out/graph.geokg", graph);
    scratch.write("out/.unfinished", "");
    scratch.run(&words("build papers.jsonl -o out"));
    assert_eq!(rocks(&scratch, "out"), ["basalt", "granites"]);
}
