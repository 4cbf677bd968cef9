use super::{acts, assert_refused, read, resaved};

/// The model of [`acts::SAMPLE`].
pub(super) const SAMPLE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<System name="Cache">
  <Parameters>
    <Parameter id="0" name="Store" type="1">
      <values><value>memory</value><value>disk</value></values>
      <basechoices><basechoice>memory</basechoice></basechoices>
      <invalidValues><invalidValue>nowhere</invalidValue></invalidValues>
    </Parameter>
    <Parameter id="1" name="Shards" type="0">
      <values><value>-1</value><value>4</value><value>16</value></values>
    </Parameter>
    <Parameter id="2" name="Warm" type="2">
      <values><value>TRUE</value><value>FALSE</value></values>
    </Parameter>
  </Parameters>
  <Relations>
    <Relation Strength="3" Default="false">
      <Parameter name="Store"/><Parameter name="Shards"/><Parameter name="Warm"/>
    </Relation>
  </Relations>
  <Constraints>
    <Constraint text="Store = &quot;disk&quot; =&gt; (Shards * 2 + 1 &gt; 8 || !Warm)"/>
  </Constraints>
  <Testset doi="2">
    <Testcase><Value>1</Value><Value>true</Value><Value>memory</Value><Value>*</Value></Testcase>
    <Testcase><Value>2</Value><Value>false</Value><Value>disk</Value><Value>16</Value></Testcase>
  </Testset>
  <Header><Value/><Value>WARM</Value><Value>STORE</Value><Value>SHARDS</Value></Header>
</System>
"#;

#[test]
fn xml_means_what_the_text_does() {
    let text = read(acts::SAMPLE);
    for xml in resaved(SAMPLE)
        .iter()
        .map(String::as_str)
        .chain([SAMPLE])
        .map(read)
    {
        assert_eq!((&xml.model, &xml.names), (&text.model, &text.names));
        assert_eq!(xml.test_set.rows, text.test_set.rows);
    }
}

#[test]
fn the_rows_that_acts_generated_are_no_pins() {
    let file = read(&SAMPLE.replace("</System>", "<Stat-Data/></System>"));
    assert!(file.test_set.rows.is_empty() && file.notes[0].contains("ignored"));
}

#[test]
fn the_default_relation_sets_the_strength() {
    let model = read(&SAMPLE.replace(r#"Default="false""#, r#"Default="true""#)).model;
    assert_eq!((model.strength(), model.groups().len()), (3, 0));
}

#[test]
fn mistakes_are_refused_at_their_place() {
    for (old, new, expected) in [
        (
            "!Warm",
            "!Wram",
            "line 22, column 23: there is no parameter `Wram`",
        ),
        (
            "<value>4<",
            "<value>four<",
            "line 10, column 32: expected an integer",
        ),
        (
            "</Relations>",
            "</Relation>",
            "line 20, column 3: this is not well-formed",
        ),
        (
            "<Constraint text",
            "<Constraint txt",
            "needs the attribute `text`",
        ),
        (
            "<Constraint text",
            "<Rule text",
            "expected `Constraint` within",
        ),
        ("<Value>16</Value>", "", "expected 4 values, found 3"),
        ("System", "featureModel", "not `featureModel`"),
    ] {
        assert_refused(&SAMPLE.replace(old, new), expected);
    }
}

#[test]
fn no_entity_is_read_and_the_limits_hold() {
    let entity = r#"<!DOCTYPE System [<!ENTITY e SYSTEM "other.txt">]><System"#;
    assert_refused(&SAMPLE.replacen("<System", entity, 1), "DOCTYPE");
    assert_refused(
        &SAMPLE.replace("disk<", &format!("{}<", "x".repeat(1001))),
        "1000 bytes",
    );
    assert_refused(&SAMPLE.replace("!Warm", &"!".repeat(1000)), "100 deep");
    let nested = format!(
        "<System>{}{}</System>",
        "<a>".repeat(50_000),
        "</a>".repeat(50_000)
    );
    assert_refused(&nested, "no parameters");
}
