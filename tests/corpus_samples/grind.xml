<?xml version="1.0" encoding="utf-8"?>
<frameset>
  <predicate lemma="grind_up">
    <roleset id="grind_up.09" name="mill finely">
      <aliases><alias pos="v">grind_up</alias><alias pos="n">grinding</alias></aliases>
      <roles>
        <role descr="one who mills" f="pag" n="0">
          <rolelinks>
            <rolelink resource="FrameNet" version="1.7">grinder</rolelink>
            <rolelink resource="VerbNet" version="verbnet3.4">agent</rolelink>
          </rolelinks>
        </role>
        <role descr="what is milled" f="PPT" n="1"/>
      </roles>
      <example name="traces" src="tales">
        <text>[The miller]-1 hoped [*-1] to grind oats up *trace* -LRB- wet ones -RRB-</text>
        <propbank>
          <rel relloc="4 5 7">to grind up</rel>
          <arg type="ARG2" start="?" end="?">[*-1]</arg>
          <arg type="ARG0" start="0" end="1">[The miller]-1</arg>
          <arg type="ARG1" start="6" end="6">oats</arg>
          <arg type="ARG1" start="8" end="12">*trace* -LRB- wet ones -RRB-</arg>
        </propbank>
      </example>
      <example name="wrong offsets" src="">
        <text>Millers grind up rye</text>
        <propbank><rel relloc="1 2">grind up</rel><arg type="ARG1" start="0" end="0">rye</arg></propbank>
      </example>
      <example name="overlap" src="">
        <text>Millers grind up rye</text>
        <propbank><rel relloc="1 2">grind up</rel><arg type="ARG1" start="2" end="3">up rye</arg></propbank>
      </example>
    </roleset>
  </predicate>
</frameset>
