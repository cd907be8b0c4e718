<markables xmlns="www.eml.org/NameSpaces/secmark">
<markable id="markable_1" span="word_4..word_5a"/>
</markables>
