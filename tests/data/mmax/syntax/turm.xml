<corpus><body>
<s id="s1"><graph><terminals>
<t id="s1_1" word="Der" pos="ART" lemma="--" morph="--"/>
<t id="s1_2" word="Bäcker" pos="NN" lemma="--" morph="--"/>
<t id="s1_3" word="wohnt" pos="VVFIN" lemma="--" morph="--"/>
<t id="s1_4" word="in" pos="APPR" lemma="--" morph="--"/>
<t id="s1_5" word="dem" pos="ART" lemma="--" morph="--"/>
<t id="s1_6" word="Turm" pos="NN" lemma="--" morph="--"/>
<t id="s1_7" word="." pos="$." lemma="--" morph="--"/>
</terminals><nonterminals>
<nt id="s1_500" cat="NP"><edge label="NK" idref="s1_1"/><edge label="NK" idref="s1_2"/></nt>
<nt id="s1_501" cat="PP"><edge label="AC" idref="s1_4"/><edge label="NK" idref="s1_5"/><edge label="NK" idref="s1_6"/></nt>
<nt id="s1_502" cat="S"><edge label="SB" idref="s1_500"/><edge label="HD" idref="s1_3"/><edge label="MO" idref="s1_501"/></nt>
</nonterminals></graph></s>
<s id="s2"><graph><terminals>
<t id="s2_1" word="Er" pos="PPER" lemma="--" morph="--"/>
<t id="s2_2" word="mag" pos="VVFIN" lemma="--" morph="--"/>
<t id="s2_3" word="ihn" pos="PPER" lemma="--" morph="--"/>
<t id="s2_4" word="." pos="$." lemma="--" morph="--"/>
</terminals><nonterminals>
<nt id="s2_500" cat="S"><edge label="SB" idref="s2_1"/><edge label="HD" idref="s2_2"/><edge label="OA" idref="s2_3"/></nt>
</nonterminals></graph></s>
</body></corpus>
