<exml-doc>
<body serialization="inline">
<text xml:id="text_0" origin="T000101.1">
 <sentence xml:id="s1">
  <node xml:id="s1_506" cat="SIMPX" func="--">
   <node xml:id="s1_503" cat="VF" func="-" parent="s1_506">
    <ne xml:id="ne_1" type="PER">
    <node xml:id="s1_500" cat="NX" func="ON" parent="s1_503">
     <word xml:id="s1_1" form="Anna" pos="NE" morph="nsf" lemma="Anna" func="-" parent="s1_500"/>
     <word xml:id="s1_2" form="Roth" pos="NE" morph="nsf" lemma="Roth" func="HD" parent="s1_500"/>
    </node>
    </ne>
   </node>
   <node xml:id="s1_504" cat="LK" func="-" parent="s1_506">
    <node xml:id="s1_501" cat="VXFIN" func="HD" parent="s1_504">
     <word xml:id="s1_3" form="sucht" pos="VVFIN" morph="3sis" lemma="suchen" func="HD" parent="s1_501"/>
    </node>
   </node>
   <node xml:id="s1_505" cat="MF" func="-" parent="s1_506">
    <node xml:id="s1_502" cat="NX" func="OA" parent="s1_505">
     <word xml:id="s1_4" form="ihren" pos="PPOSAT" morph="asm" lemma="ihr" func="-" parent="s1_502"><relation type="anaphoric" target="s1_500"/></word>
     <word xml:id="s1_5" form="Bären" pos="NN" morph="asm" lemma="Bär" func="HD" parent="s1_502"/>
    </node>
   </node>
  </node>
  <word xml:id="s1_6" form="." pos="$." lemma="." func="--"/>
 </sentence>
 <sentence xml:id="s2">
  <node xml:id="s2_510" cat="SIMPX" func="--">
   <node xml:id="s2_506" cat="VF" func="-" parent="s2_510">
    <node xml:id="s2_500" cat="NX" func="ON" parent="s2_506"><relation type="anaphoric" target="s1_502"/>
     <word xml:id="s2_1" form="Er" pos="PPER" morph="nsm3" lemma="er" func="HD" parent="s2_500"/>
    </node>
   </node>
   <node xml:id="s2_507" cat="LK" func="-" parent="s2_510">
    <node xml:id="s2_501" cat="VXFIN" func="HD" parent="s2_507">
     <word xml:id="s2_2" form="hat" pos="VAFIN" morph="3sis" lemma="haben%aux" func="HD" parent="s2_501"/>
    </node>
   </node>
   <node xml:id="s2_508" cat="MF" func="-" parent="s2_510">
    <node xml:id="s2_502" cat="NX" func="OA" parent="s2_508"><relation type="anaphoric" target="s2_500"/>
     <word xml:id="s2_3" form="sich" pos="PRF" morph="as*3" lemma="#refl" func="HD" parent="s2_502"/>
    </node>
    <node xml:id="s2_504" cat="PX" func="V-MOD" parent="s2_508">
     <word xml:id="s2_4" form="vor" pos="APPR" morph="d" lemma="vor" func="-" parent="s2_504"/>
     <node xml:id="s2_503" cat="NX" func="HD" parent="s2_504"><relation type="anaphoric" target="s1_4"/>
      <word xml:id="s2_5" form="ihr" pos="PPER" morph="dsf3" lemma="sie" func="HD" parent="s2_503"/>
     </node>
    </node>
   </node>
   <node xml:id="s2_509" cat="VC" func="-" parent="s2_510">
    <node xml:id="s2_505" cat="VXINF" func="OV" parent="s2_509">
     <word xml:id="s2_6" form="versteckt" pos="VVPP" lemma="verstecken" func="HD" parent="s2_505"/>
    </node>
   </node>
  </node>
  <word xml:id="s2_7" form="." pos="$." lemma="." func="--"/>
 </sentence>
 <sentence xml:id="s3">
  <node xml:id="s3_504" cat="SIMPX" func="--">
   <node xml:id="s3_502" cat="VF" func="-" parent="s3_504">
    <node xml:id="s3_500" cat="NX" func="ON" parent="s3_502"><relation type="expletive"/>
     <word xml:id="s3_1" form="Es" pos="PPER" morph="nsn3" lemma="es" func="HD" parent="s3_500"/>
    </node>
   </node>
   <node xml:id="s3_503" cat="LK" func="-" parent="s3_504">
    <node xml:id="s3_501" cat="VXFIN" func="HD" parent="s3_503">
     <word xml:id="s3_2" form="regnet" pos="VVFIN" morph="3sis" lemma="regnen" func="HD" parent="s3_501"/>
    </node>
   </node>
  </node>
 </sentence>
  <word xml:id="s3_3" form="." pos="$." lemma="." func="--"/>
 <sentence xml:id="s4">
  <node xml:id="s4_506" cat="SIMPX" func="--">
   <node xml:id="s4_503" cat="VF" func="-" parent="s4_506">
    <node xml:id="s4_500" cat="NX" func="ON" parent="s4_503"><relation type="anaphoric" target="s2_503"/>
     <word xml:id="s4_1" form="Sie" pos="PPER" morph="nsf3" lemma="sie" func="HD" parent="s4_500"/>
    </node>
   </node>
   <node xml:id="s4_504" cat="LK" func="-" parent="s4_506">
    <node xml:id="s4_501" cat="VXFIN" func="HD" parent="s4_504">
     <word xml:id="s4_2" form="beeilt" pos="VVFIN" morph="3sis" lemma="beeilen" func="HD" parent="s4_501"/>
    </node>
   </node>
   <node xml:id="s4_505" cat="MF" func="-" parent="s4_506">
    <node xml:id="s4_502" cat="NX" func="OA" parent="s4_505"><relation type="inherent_reflexive"/>
     <word xml:id="s4_3" form="sich" pos="PRF" morph="as*3" lemma="#refl" func="HD" parent="s4_502"/>
    </node>
   </node>
  </node>
  <word xml:id="s4_4" form="." pos="$." lemma="." func="--"/>
 </sentence>
 <sentence xml:id="s5">
  <node xml:id="s5_504" cat="SIMPX" func="--">
   <node xml:id="s5_502" cat="VF" func="-" parent="s5_504">
    <node xml:id="s5_500" cat="NX" func="ON" parent="s5_502"><splitRelation type="split_antecedent" target="s1_500 s1_502"/>
     <word xml:id="s5_1" form="Sie" pos="PPER" morph="np*3" lemma="sie" func="HD" parent="s5_500"/>
    </node>
   </node>
   <node xml:id="s5_503" cat="LK" func="-" parent="s5_504">
    <node xml:id="s5_501" cat="VXFIN" func="HD" parent="s5_503">
     <word xml:id="s5_2" form="frieren" pos="VVFIN" morph="3pis" lemma="frieren" func="HD" parent="s5_501"/>
    </node>
   </node>
  </node>
  <word xml:id="s5_3" form="." pos="$." lemma="." func="--"/>
 </sentence>
 <sentence xml:id="s6">
  <node xml:id="s6_504" cat="SIMPX" func="--">
   <node xml:id="s6_502" cat="VF" func="-" parent="s6_504">
    <node xml:id="s6_500" cat="NX" func="ON" parent="s6_502"><relation type="anaphoric" target="s99_500"/>
     <word xml:id="s6_1" form="Er" pos="PPER" morph="nsm3" lemma="er" func="HD" parent="s6_500"/>
    </node>
   </node>
   <node xml:id="s6_503" cat="LK" func="-" parent="s6_504">
    <node xml:id="s6_501" cat="VXFIN" func="HD" parent="s6_503">
     <word xml:id="s6_2" form="brummt" pos="VVFIN" morph="3sis" lemma="brummen" func="HD" parent="s6_501"/>
    </node>
   </node>
  </node>
  <word xml:id="s6_3" form="." pos="$." lemma="." func="--"/>
 </sentence>
</text>
</body>
</exml-doc>
