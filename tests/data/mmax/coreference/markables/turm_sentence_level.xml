<markables xmlns="www.eml.org/NameSpaces/sentence">
<markable id="markable_1" span="word_1..word_6"/>
<markable id="markable_2" span="word_7..word_10"/>
</markables>
