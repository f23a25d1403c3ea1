behavior walker { uses legs. execute { go -> !both. true -> .wait(go). } }
behavior honer { uses hands. execute { go -> !both. go -> .done. true -> .wait(go). } }
behavior both { uses legs, hands. execute { true -> chop(oak). } }
